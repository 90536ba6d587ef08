from msd_tools.store.schemas import faults

SCHEMA = {
    "required": ["name", "size"],
    "properties": {"name": {}, "size": {}, "tags": {"items": {"type": "string"}}},
    "additionalProperties": False,
}


def test_every_fault_is_listed_once():
    data = {"nmae": 1, "sise": 2, "tags": ["a", 3]}
    assert [str(fault) for fault in faults(SCHEMA, data)] == [
        "name is missing",
        "size is missing",
        "tags[1] must be text, not 3",
        "nmae is not a known key; did you mean name?",
        "sise is not a known key; did you mean size?",
    ]


def test_sound_data_has_no_fault():
    assert faults(SCHEMA, {"name": "a", "size": 1}) == []
