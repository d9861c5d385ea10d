import environ
import pytest
from django.core.exceptions import ImproperlyConfigured

from verdion_site.runtime import numbers


@pytest.mark.parametrize(("given", "read"), [("", 30), (" 1.5 ", 1.5), ("1e3", 1000)])
def test_a_number_is_read_as_written(monkeypatch, given, read):
    monkeypatch.setenv("WAIT", given)
    assert numbers.read(environ.Env(), "WAIT", 30.0, least=1.0) == read


@pytest.mark.parametrize("given", ["2m", "soon", "0", "inf", "nan"])
def test_anything_else_is_refused_by_its_name(monkeypatch, given):
    monkeypatch.setenv("WAIT", given)
    with pytest.raises(ImproperlyConfigured, match="WAIT is a number of 1 or more, such as 30"):
        numbers.read(environ.Env(), "WAIT", 30.0, least=1.0)
