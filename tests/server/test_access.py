import pytest

BODY = {"text": "Hello."}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("127.0.0.1", 200),
        ("site.example", 400),
        ("127.0.0.1.site.example", 400),
        ("site.example@localhost", 400),
        ("[", 400),
    ],
)
def test_the_host_header_must_name_loopback(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://site.example"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_are_refused(client, headers, status):
    assert client.post("/extract", json=BODY, headers=headers).status_code == status


def test_a_token_guards_the_work_but_not_the_health_check(connect):
    client = connect(token="sesame")
    assert client.get("/health").json()["status"] == "ok"
    for given, status in ((b"", 401), (b"Bearer sesam", 401), (b"Bearer \xe9", 401), (b"Bearer sesame", 200)):
        headers = {"Authorization": given, "Host": "proxy.example"}
        assert client.post("/extract", json=BODY, headers=headers).status_code == status
