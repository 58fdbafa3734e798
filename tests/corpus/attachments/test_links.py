from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.attachments.links import attachment_links


def links(text, server="https://github.com"):
    return [tuple(one) for one in attachment_links([text], server, "acme/widgets")]


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://github.com/user-attachments/assets/0bec7adc-52c5-432f", "picture"),
        ("https://github.com/Acme/widgets/assets/12/0bec7adc", "picture"),
        ("https://user-images.githubusercontent.com/12/34-ab.PNG", "picture"),
        ("https://github.com/user-attachments/files/12/run.2.log", "log"),
        ("https://github.com/acme/widgets/files/12/%E6%97%A5%E5%BF%97.txt", "log"),
    ],
)
@pytest.mark.parametrize("written", ["![x]({})", '<img src="{}">', "See {}.", "见{}。"])
def test_githubs_own_attachments_are_found(url, kind, written):
    assert links(written.format(url)) == [(url, kind)]


@pytest.mark.parametrize(
    "url",
    [
        "https://example.test/user-attachments/assets/1",
        "https://github.com.example.test/user-attachments/assets/1",
        "https://github.com@example.test/user-attachments/assets/1",
        "http://github.com/user-attachments/assets/1",
        "https://github.com/other/repo/files/1/a.log",
        "https://github.com/user-attachments/files/1/a.zip",
        "https://github.com/user-attachments/assets/../../login",
        "https://github.com/user-attachments/assets/%2e%2e/login",
    ],
)
def test_no_other_address_is(url):
    assert links(f"![]({url})") == []


def test_an_enterprise_server_has_only_its_own():
    own = "https://git.test/storage/user/5/files/953b5f46"
    text = f"{own} https://user-images.githubusercontent.com/12/34.png"
    assert links(text, "https://git.test") == [(own, "picture")]


@given(
    st.lists(
        st.sampled_from(
            [
                "https://github.com",
                "/user-attachments/assets",
                "/a",
                "/",
                "..",
                ".",
                "%2F",
                "@",
                "\\",
                "?",
                "#",
                ":",
                "evil.test",
            ]
        )
    ).map("".join)
)
def test_whatever_is_found_stays_among_the_attachments(tail):
    for url, _ in links(f"https://github.com/user-attachments/assets{tail}"):
        parts = urlsplit(url)
        assert parts.netloc == "github.com"
        assert parts.path.startswith("/user-attachments/assets/")
        assert ".." not in unquote(parts.path).split("/")
