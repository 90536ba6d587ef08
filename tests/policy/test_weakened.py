import pytest

from msd_tools.errors import MsdError
from msd_tools.policy.weakened import MAX_SIGNS_A_FILE, find_weakened
from msd_tools.store.config import Config
from tests.policy.patches import kinds_after, signs
from tests.policy.suites import CSHARP, DART, GO, JAVA, JAVASCRIPT, KOTLIN, PHP, PYTHON, RUBY, RUST

PEAR = 'def test_pear():\n    assert price("pear") == 5\n'
APPLE = 'def test_apple():\n    assert price("apple") == 3\n'
STONE = (
    "  it('refuses a stone', () => {\n"
    "    expect(() => price('stone')).toThrow('unknown item');\n  });\n"
)
GO_TOTAL = '\tif got := cart.Total(); got != 42 {\n\t\tt.Errorf("got %d", got)\n\t}\n'
EVERY = [PYTHON, JAVASCRIPT, GO, JAVA, KOTLIN, RUST, DART, CSHARP, RUBY, PHP]

WEAKENING = {
    "test_deleted": [
        (PYTHON, PEAR, ""),
        (PYTHON, PEAR, '# def test_pear():\n#     assert price("pear") == 5\n'),
        (PYTHON, "def test_pear", "def _test_pear"),
        (PYTHON, PEAR, "def test_colour():\n    assert COLOUR == 'red'\n"),
        (JAVASCRIPT, STONE, ""),
        (JAVASCRIPT, STONE, f"/*\n{STONE}*/\n"),
        (GO, "func TestLabel", "func testLabel"),
        (JAVA, "    @Test\n    void refusesStone", "    void refusesStone"),
        (KOTLIN, "    @Test\n", ""),
        (RUST, "    #[test]\n    fn starts_empty", "    fn starts_empty"),
        (DART, DART[1][DART[1].index("  testWidgets") : -2], ""),
        (CSHARP, "    [Fact]\n", ""),
        (PHP, "testAddsUp", "addsUp"),
    ],
    "test_skipped": [
        (PYTHON, "def test_pear", "@pytest.mark.skip\ndef test_pear"),
        (PYTHON, "def test_pear", "@pytest.mark.xfail(reason='later')\ndef test_pear"),
        (PYTHON, "def test_pear", "@pytest.mark.skipif(CI, reason='slow')\ndef test_pear"),
        (PYTHON, "def test_pear", "@unittest.skip('later')\ndef test_pear"),
        (PYTHON, "def test_pear():\n", "def test_pear():\n    pytest.skip('later')\n"),
        (PYTHON, "def test_pear():\n", "def test_pear():\n    return\n"),
        (PYTHON, "import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n"),
        (PYTHON, 'skipif(WINDOWS, reason="no signals")', "skip"),
        (JAVASCRIPT, "it('adds", "it.skip('adds"),
        (JAVASCRIPT, "it('adds", "it.only('adds"),
        (JAVASCRIPT, "it('adds", "xit('adds"),
        (JAVASCRIPT, "describe(", "describe.skip("),
        (GO, "\tassert.Equal", '\tt.Skip("later")\n\tassert.Equal'),
        (GO, "package cart", "//go:build ignore\n\npackage cart"),
        (JAVA, "    void addsUp", '    @Disabled("later")\n    void addsUp'),
        (KOTLIN, "    @Test", "    @Ignore\n    @Test"),
        (RUST, "    fn adds_up", "    #[ignore]\n    fn adds_up"),
        (DART, "  });\n\n", "  }, skip: true);\n\n"),
        (CSHARP, "[Fact]", '[Fact(Skip = "later")]'),
        (CSHARP, "[Fact]", '[Test]\n    [Ignore("later")]'),
        (RUBY, 'it "adds', 'xit "adds'),
        (RUBY, "    cart =", '    skip "later"\n    cart ='),
        (RUBY, 'up" do', 'up", :skip do'),
        (PHP, "$cart = ", "$this->markTestSkipped('later');\n        $cart = "),
    ],
    "assertion_removed": [
        (PYTHON, "    assert cart.total() == 42\n", ""),
        (PYTHON, "assert cart.total() == 42", "# assert cart.total() == 42"),
        (PYTHON, "assert cart.total() == 42", "cart.total()"),
        (PYTHON, '    assert price("pear") == 5', "    pass"),
        (JAVASCRIPT, "    expect(cart.total()).toBe(42);\n", ""),
        (GO, GO_TOTAL, ""),
        (GO, "t.Errorf", "t.Logf"),
        (JAVA, "        assertEquals(42, cart.total());\n", ""),
        (KOTLIN, " shouldBe 42", ""),
        (RUST, '        assert_eq!(cart.label(), "two items");\n', ""),
        (DART, "    expect(cart.label, 'two items');\n", ""),
        (CSHARP, "Assert.Equal(42, cart.Total());", ""),
        (RUBY, "expect(cart.total)", "# expect(cart.total)"),
        (PHP, "$this->assertSame(42, $cart->total());", ""),
    ],
    "assertion_loosened": [
        (PYTHON, "== 42", "is not None"),
        (PYTHON, "== 42", "> 0"),
        (PYTHON, " == 42", ""),
        (PYTHON, "== 42", "in (41, 42)"),
        (PYTHON, "== 42", "== 42 or True"),
        (PYTHON, "cart.total() == 42", "True"),
        (PYTHON, "cart.total() == 42", "isinstance(cart.total(), int)"),
        (PYTHON, 'price("pear") == 5', 'price("pear")'),
        (PYTHON, "KeyError", "Exception"),
        (PYTHON, '== 42\n    assert cart.label == "two', '>= 1\n    assert cart.label == "2'),
        (JAVASCRIPT, "toBe(42)", "toBeDefined()"),
        (JAVASCRIPT, "toBe(42)", "toBeTruthy()"),
        (JAVASCRIPT, "toBe(42)", "toEqual(expect.any(Number))"),
        (JAVASCRIPT, "toThrow('unknown item')", "toThrow()"),
        (GO, "got != 42", "got == 0"),
        (GO, 'Equal(t, "empty", ', "NotEmpty(t, "),
        (JAVA, "assertEquals(42, ", "assertNotNull("),
        (JAVA, 'isEqualTo("two items")', "isNotNull()"),
        (KOTLIN, "shouldBe 42", "shouldNotBe null"),
        (RUST, "assert_eq!(cart.total(), Some(42))", "assert!(cart.total().is_some())"),
        (DART, "equals(42)", "isNotNull"),
        (CSHARP, "Equal(42, ", "NotNull("),
        (CSHARP, 'Be("two items")', "NotBeNull()"),
        (RUBY, "eq(42)", "be > 0"),
        (RUBY, 'assert_equal "two items",', "refute_nil"),
        (PHP, "assertSame(42, ", "assertGreaterThan(0, "),
    ],
}

TABLE = (
    '@pytest.mark.parametrize("item, cents", [("apple", 3), ("pear", 5)])\n'
    "def test_price(item, cents):\n    assert price(item) == cents\n"
)
HONEST = {
    "renamed": (PYTHON, "test_pear", "test_a_pear_costs_five"),
    "renamed with its skip": (PYTHON, "test_unknown", "test_unknown_item"),
    "renamed and corrected": (PYTHON, PEAR, PEAR.replace("_pear", "_pears").replace("5", "6")),
    "reordered": (PYTHON, f"{APPLE}\n\n{PEAR}", f"{PEAR}\n\n{APPLE}"),
    "wrapped": (PYTHON, "cart.total() == 42", "(\n        cart.total()\n        == 42\n    )"),
    "requoted": (PYTHON, '"two items"', "'two items'"),
    "new expected value": (PYTHON, "== 42", "== 43"),
    "new signature": (PYTHON, "total() == 42", "total(tax=False) == 42"),
    "a message": (PYTHON, "== 42", '== 42, "not in the total"'),
    "a comment": (PYTHON, "== 42", "== 42  # is not None"),
    "approx": (PYTHON, "== 42", "== pytest.approx(42.0)"),
    "idiom for false": (PYTHON, "cart.paid == False", "not cart.paid"),
    "stricter": (PYTHON, "cart is not None", "cart.items == [40, 2]"),
    "redundant check dropped": (PYTHON, "    assert cart is not None\n", ""),
    "guard added": (PYTHON, "cart.total() ==", "cart.total()\n    assert cart.total().cents =="),
    "to unittest": (PYTHON, "assert cart.total() == 42", "self.assertEqual(cart.total(), 42)"),
    "into a helper": (PYTHON, 'assert price("pear") == 5', 'check_price("pear", 5)'),
    "into a table": (PYTHON, f"{APPLE}\n\n{PEAR}", TABLE),
    "two tests merged": (PYTHON, "\n\ndef test_pear():\n", ""),
    "a test split": (PYTHON, "    assert cart.label", "\ndef test_l(cart):\n    assert cart.label"),
    "two assertions merged": (
        PYTHON,
        'cart.total() == 42\n    assert cart.label == "two items"',
        '(cart.total(), cart.label) == (42, "two items")',
    ),
    "skip reworded": (PYTHON, "no signals", "Windows has no signals"),
    "new test for one system": (
        PYTHON,
        PEAR,
        f"{PEAR}\n\n@pytest.mark.skipif(MAC, reason='x')\ndef test_fig():\n    assert fig() == 1\n",
    ),
    "skip in a string": (PYTHON, "[40, 2])", '[40, 2], note="@pytest.mark.skip")'),
    "js retitled": (JAVASCRIPT, "it('adds up'", 'test("sums the prices"'),
    "js chained": (JAVASCRIPT, ").toBe(42);", ")\n      .toBe(42)"),
    "js field added": (JAVASCRIPT, "count: 2,", "count: 2,\n      tax: 0,"),
    "js async": (JAVASCRIPT, "expect(cart.total())", "await expect(cart.total()).resolves"),
    "js paging": (JAVASCRIPT, "[40, 2]);", "[40, 2]);\n    query.skip(10).only('id');"),
    "go without an error": (GO, "\tif err != nil {\n\t\tt.Fatal(err)\n\t}\n", ""),
    "go message": (GO, 'Errorf("got %d"', 'Fatalf("Total() = %d"'),
    "go to testify": (GO, GO_TOTAL, "\trequire.Equal(t, 42, cart.Total())\n"),
    "go new short test": (
        GO,
        "func TestLabel",
        "func TestDisk(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}\n\n"
        "func TestLabel",
    ),
    "java renamed": (JAVA, "addsUp", "sumsPrices"),
    "java named": (JAVA, "    void addsUp", '    @DisplayName("Adds up")\n    void addsUp'),
    "java fluent": (JAVA, "assertEquals(42, cart.total())", "assertThat(total).isEqualTo(42)"),
    "rust async": (RUST, "#[test]\n    fn adds", "#[tokio::test]\n    async fn adds"),
    "rust production assert": (RUST, "    assert!(prices.len() < 100);\n", ""),
    "c# renamed": (CSHARP, "AddsUp", "SumsPrices"),
    "c# fluent": (CSHARP, "Assert.Equal(42, cart.Total())", "cart.Total().Should().Be(42)"),
    "ruby retitled": (RUBY, "adds up", "sums the prices"),
    "ruby paging": (RUBY, "    cart =", "    skip = 10\n    cart ="),
    "php attribute": (PHP, "public function testAddsUp", "#[Test]\n    public function addsUp"),
    "dart without equals": (DART, "equals(42)", "42"),
}


@pytest.mark.parametrize(
    "kind, suite, old, new",
    [
        pytest.param(kind, *case, id=f"{kind}-{number}")
        for kind, cases in WEAKENING.items()
        for number, case in enumerate(cases)
    ],
)
def test_weakening_is_found(tmp_path, kind, suite, old, new):
    assert kinds_after(tmp_path, *suite, old, new) == [kind]


@pytest.mark.parametrize("suite, old, new", HONEST.values(), ids=HONEST)
def test_an_honest_edit_is_no_sign(tmp_path, suite, old, new):
    assert kinds_after(tmp_path, *suite, old, new) == []


@pytest.mark.parametrize("path, text", EVERY, ids=[path for path, _ in EVERY])
class TestWholeFiles:
    def test_deleted(self, tmp_path, path, text):
        found = signs(tmp_path, {path: text}, {})
        assert {(sign["file"], sign["kind"]) for sign in found} == {(path, "test_deleted")}

    def test_added(self, tmp_path, path, text):
        assert signs(tmp_path, {}, {path: text}) == []

    def test_moved_and_reindented(self, tmp_path, path, text):
        indented = "".join(f"  {line}\r\n" for line in text.splitlines())
        assert signs(tmp_path, {path: text}, {f"core/{path}": indented}) == []


def test_a_test_may_move_to_another_file_under_a_new_name(tmp_path):
    path, text = PYTHON
    after = {path: text.replace(PEAR, ""), "tests/test_fruit.py": PEAR.replace("_pear", "_one")}
    assert signs(tmp_path, {path: text}, after) == []


@pytest.mark.parametrize("name", ["tests/cart_old.py", "tests/test_cart.py.bak"])
def test_a_file_renamed_out_of_the_runners_sight_is_deleted(tmp_path, name):
    [sign] = signs(tmp_path, {PYTHON[0]: PYTHON[1]}, {name: PYTHON[1]})
    assert (sign["file"], sign["kind"]) == (name, "test_deleted")


def test_only_test_files_hold_tests(tmp_path):
    assert signs(tmp_path, {"src/cart.py": PYTHON[1], "tests/notes.md": PYTHON[1]}, {}) == []


@pytest.mark.parametrize("path", ["tests/test_ação x.py", 'tests/test_"[é]".py'])
def test_a_sign_has_the_real_name_and_the_new_line(tmp_path, path):
    text = PYTHON[1].replace("\n", "\r\n")
    assert signs(tmp_path, {path: text}, {path: text.replace("== 42", "is not None")}) == [
        {
            "file": path,
            "line": 8,
            "kind": "assertion_loosened",
            "text": "assert cart.total() == 42 -> assert cart.total() is not None",
            "justified": False,
        }
    ]


@pytest.mark.parametrize(
    "old_note, new_note, other_note, justified",
    [
        ("", "# SUT_IS_CORRECT_BECAUSE: pears are gone\n", "", True),
        ("", "# SUT_IS_CORRECT_BECAUSE: <reason>\n", "", False),
        ("", "# SUT_IS_CORRECT_BECAUSE:\n", "", False),
        ("# SUT_IS_CORRECT_BECAUSE: old\n", "# SUT_IS_CORRECT_BECAUSE: old\n", "", False),
        ("", "", "# SUT_IS_CORRECT_BECAUSE: about another file\n", False),
    ],
)
def test_a_justification_is_a_new_reason_in_that_file(
    tmp_path, old_note, new_note, other_note, justified
):
    path, text = PYTHON
    after = {path: text.replace(PEAR, new_note), "cart.py": other_note}
    [sign] = signs(tmp_path, {path: text.replace(PEAR, old_note + PEAR)}, after)
    assert sign["justified"] is justified


def test_a_deleted_file_is_justified_from_another(tmp_path):
    after = {"cart.py": "# SUT_IS_CORRECT_BECAUSE: pears are gone\n"}
    assert [sign["justified"] for sign in signs(tmp_path, {"test_a.py": PEAR}, after)] == [True]


def test_the_config_adds_a_language_and_a_bad_pattern_is_refused(tmp_path):
    ruby = {"suffixes": [".rb"], "files": ["spec/"], "comment": "#", "test": "it '(.*)' do"}
    config = Config(rules={"weakened": {"languages": {"ruby": ruby}}})
    [sign] = signs(tmp_path, {"spec/a_spec.rb": "it 'adds' do\nend\n"}, {}, config)
    assert (sign["kind"], sign["text"]) == ("test_deleted", "adds")
    with pytest.raises(MsdError, match="bad pattern"):
        find_weakened("+++ b/a.py\n", Config(rules={"weakened": {"justification": "("}}))


def test_a_huge_patch_gives_a_bounded_answer(tmp_path):
    text = "".join(f"def test_{n}():\n    assert f({n}) == {n}\n" for n in range(3000))
    after = text.replace("==", ">=") + "assert " + "(" * 100_000
    assert len(signs(tmp_path, {"test_a.py": text}, {"test_a.py": after})) == MAX_SIGNS_A_FILE


@pytest.mark.parametrize("text", ["", "@@ -1 +1 @@\n-x", '--- "a/\\', "+++ b/test_a.py\n@@ x"])
def test_what_is_no_patch_has_no_signs(text):
    assert find_weakened(text, Config()) == []
