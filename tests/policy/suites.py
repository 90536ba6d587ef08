"""One small test file for each language, as (path, text)."""

PYTHON = (
    "tests/test_cart.py",
    """\
import pytest
from cart import Cart, price


def test_total():
    cart = Cart([40, 2])
    assert cart is not None
    assert cart.total() == 42
    assert cart.label == "two items"
    assert cart.paid == False


def test_apple():
    assert price("apple") == 3


def test_pear():
    assert price("pear") == 5


@pytest.mark.skipif(WINDOWS, reason="no signals")
def test_unknown():
    with pytest.raises(KeyError):
        price("stone")
""",
)

JAVASCRIPT = (
    "src/cart.test.ts",
    """\
describe('cart', () => {
  it('adds up', () => {
    const cart = new Cart([40, 2]);
    expect(cart.total()).toBe(42);
    expect(cart.summary()).toEqual({
      count: 2,
      currency: 'EUR',
    });
  });

  it('refuses a stone', () => {
    expect(() => price('stone')).toThrow('unknown item');
  });
});
""",
)

GO = (
    "cart/cart_test.go",
    """\
package cart

func TestTotal(t *testing.T) {
\tcart, err := New(40, 2)
\tif err != nil {
\t\tt.Fatal(err)
\t}
\tif got := cart.Total(); got != 42 {
\t\tt.Errorf("got %d", got)
\t}
}

func TestLabel(t *testing.T) {
\tassert.Equal(t, "empty", Label(nil))
}
""",
)

JAVA = (
    "src/test/java/CartTest.java",
    """\
class CartTest {
    @Test
    void addsUp() {
        assertEquals(42, cart.total());
        assertThat(cart.label()).isEqualTo("two items");
    }

    @Test
    void refusesStone() {
        assertThrows(UnknownItem.class, () -> price("stone"));
    }
}
""",
)

KOTLIN = (
    "src/test/kotlin/CartTest.kt",
    """\
class CartTest {
    @Test
    fun `adds up`() {
        cart.total() shouldBe 42
    }
}
""",
)

RUST = (
    "src/cart.rs",
    """\
pub fn total(prices: &[u32]) -> u32 {
    assert!(prices.len() < 100);
    prices.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_up() {
        let prices = [40, 2];
        let cart = Cart::new(&prices);
        cart.close();
        assert_eq!(cart.total(), Some(42));
        assert_eq!(cart.label(), "two items");
    }

    #[test]
    fn starts_empty() {
        assert_eq!(total(&[]), 0);
    }
}
""",
)

DART = (
    "test/cart_test.dart",
    """\
void main() {
  test('adds up', () {
    expect(cart.total, equals(42));
    expect(cart.label, 'two items');
  });

  testWidgets('shows a badge', (tester) async {
    expect(find.text('2'), findsOneWidget);
  });
}
""",
)

CSHARP = (
    "Shop.Tests/CartTests.cs",
    """\
public class CartTests
{
    [Fact]
    public void AddsUp()
    {
        var cart = new Cart(40, 2);
        Assert.Equal(42, cart.Total());
        cart.Label.Should().Be("two items");
    }
}
""",
)

RUBY = (
    "spec/cart_spec.rb",
    """\
RSpec.describe Cart do
  it "adds up" do
    cart = Cart.new([40, 2])
    expect(cart.total).to eq(42)
    assert_equal "two items", cart.label
  end
end
""",
)

PHP = (
    "tests/CartTest.php",
    """\
<?php
final class CartTest extends TestCase
{
    public function testAddsUp(): void
    {
        $cart = new Cart([40, 2]);
        $this->assertSame(42, $cart->total());
        self::assertEquals('two items', $cart->label());
    }
}
""",
)
