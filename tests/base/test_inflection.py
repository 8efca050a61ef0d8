"""The names that Rails and Laravel derive from a model's."""

import pytest

from codecairn.base.inflection import plural, singular

PAIRS = (
    "order:orders story:stories address:addresses status:statuses person:people movie:movies "
    "foster_child:foster_children quiz:quizzes analysis:analyses bookshelf:bookshelves "
    "equipment:equipment human:humans valve:valves email_alias:email_aliases"
)


@pytest.mark.parametrize("pair", PAIRS.split())
def test_a_model_and_its_table_lead_to_each_other(pair):
    one, many = pair.split(":")
    assert (plural(one), singular(many), singular(one)) == (many, one, one)
