from index.boilerplate import learn_boilerplate
from tests.threads import issue


def test_lines_that_many_people_repeat_are_the_template():
    threads = [
        issue(n, body=f"### Steps\r\nsomething {'x' * n}\n[INFO] 12:00:0{n} ready")
        for n in range(1, 8)
    ]
    assert len(learn_boilerplate(threads)) == 2


def test_one_persons_habit_is_not():
    assert not learn_boilerplate(
        issue(n, body="Sent from my desk", author="one") for n in range(1, 20)
    )


def test_a_line_that_a_few_reports_of_a_big_tracker_share_is_not():
    threads = [issue(n, body="disk is full" * (n < 7)) for n in range(1, 1000)]
    assert not learn_boilerplate(threads)
