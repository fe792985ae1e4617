from jaxlink.inference.fields import issuers


def test_a_name_agrees_with_its_fuller_form_but_an_empty_one_only_with_itself():
    assert issuers.agree("ACME", "Acme Tools Ltd")
    assert not issuers.agree("Nova Studio", "Acme Tools Ltd")
    assert not issuers.agree(" .", "acmetools")
    assert issuers.agree("***", "***")
    assert not issuers.agree("***", "--")
