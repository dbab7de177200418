"""The package spells the fields that the server names as keywords."""

import pytest

import rankbound as rb


@pytest.mark.parametrize(
    "table, words, fields",
    [
        (
            b"label,score\n`by`,1\nb,2\n",
            '"`by`", "b"; name the positive value with positive=',
            ("positive",),
        ),
        (b'label,score\n1,"1,234"\n0,7\n', 'decimal="point" or decimal="comma"', ("decimal",)),
        (b"label,score\n1,\n0,7\n", "use drop_missing=True to", ("drop_missing",)),
        (b"label,score\n", "no rows", ()),
    ],
)
def test_an_error_names_keywords(table, words, fields):
    with pytest.raises(rb.InvalidArgumentError) as refusal:
        rb.evaluate(data=table)
    assert words in str(refusal.value) and refusal.value.fields == fields


def test_the_error_of_a_run_names_keywords():
    with pytest.raises(rb.InvalidArgumentError, match="with positive=$"):
        rb.train(b"x,label\n1,a\n2,b\n")


def test_a_number_stays_a_number():
    with pytest.raises(rb.InvalidArgumentError, match='^holdout=0 rests .* learner="svm"'):
        rb.train(b"x,label\n1,0\n2,1\n", holdout=0, learner="rankboost")


def test_a_warning_names_keywords():
    with pytest.warns(rb.InputWarning, match="lower_is_positive=True"):
        rb.evaluate([1, 1, 0, 0], [0.1, 0.2, 0.3, 0.4])
