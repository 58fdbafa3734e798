from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.threads import START, day
from webhooks.queue.table import LEASE, MAX_DEATHS, MAX_FAILURES, Queue, Task

KINDS = ["issue"]
SECOND = timedelta(seconds=1)


@pytest.fixture
def queue(either_store):
    return Queue(either_store)


def task(key, **fields):
    return Task(kind="issue", key=key, **fields)


def test_a_delivery_is_remembered_until_it_cannot_come_again(queue):
    queue.add([task("a")], START)
    queue.finish(queue.claim(KINDS, START), START)

    queue.prune(day(7))
    queue.add([task("a")], day(7))
    assert queue.claim(KINDS, day(7)) is None

    queue.prune(day(9))
    queue.add([task("a")], day(9))
    assert queue.claim(KINDS, day(9)).key == "a"


def test_one_job_runs_on_a_subject_and_others_pass_it(queue):
    queue.add([task("a", subject="1#1"), task("b", subject="1#1"), task("c", subject="1#2")], START)
    first = queue.claim(KINDS, START)
    assert [first.key, queue.claim(KINDS, START).key, queue.claim(KINDS, START)] == ["a", "c", None]
    queue.finish(first, START)
    assert queue.claim(KINDS, START).key == "b"


def test_racing_workers_never_share_a_job_or_a_subject(queue):
    queue.add([task(str(n), subject=str(n // 4)) for n in range(80)], START)
    with ThreadPoolExecutor(8) as pool:
        taken = [job for job in pool.map(lambda _: queue.claim(KINDS, START), range(200)) if job]
    assert sorted(int(job.subject) for job in taken) == list(range(20))


def test_other_kinds_and_busy_repositories_are_left_alone(queue):
    big = 2**40
    queue.add([Task(kind="newer", key="a"), task("b", repository_id=big), task("c")], START)
    assert queue.claim(KINDS, START, avoid=[big]).key == "c"
    assert queue.claim(KINDS, START, avoid=[big]) is None


def test_a_renewed_lease_is_kept_and_a_lapsed_one_is_taken_back(queue):
    queue.add([task("a")], START)
    lost = queue.claim(KINDS, START)
    queue.renew([lost], START + LEASE)
    assert queue.recover(START + LEASE + SECOND) == []
    assert len(queue.recover(day(1))) == 1

    again = queue.claim(KINDS, day(2))
    queue.finish(lost, day(2))
    assert queue.unfinished() == [again]


def test_a_failing_job_backs_off_is_set_aside_and_can_be_retried(queue):
    queue.add([task("poison", subject="1#1")], START)
    for days in range(MAX_FAILURES):
        queue.fail(queue.claim(KINDS, day(days)), day(days), "boom")
        assert queue.claim(KINDS, day(days)) is None
    [failed] = queue.unfinished(state="failed")
    assert failed.error == "boom"

    queue.add([task("next", subject="1#1")], day(20))
    queue.finish(queue.claim(KINDS, day(20)), day(20))
    assert queue.claim(KINDS, day(21)) is None
    assert queue.retry([failed.id], day(21)) == 1
    assert queue.claim(KINDS, day(21)).failures == 0


def test_a_job_that_kills_workers_is_set_aside_until_it_is_delivered_again(queue):
    queue.add([task("killer")], START)
    for days in range(0, 2 * MAX_DEATHS, 2):
        assert queue.claim(KINDS, day(days))
        queue.recover(day(days + 1))
    assert queue.claim(KINDS, day(20)) is None
    queue.add([task("killer")], day(20))
    assert queue.claim(KINDS, day(20))


def test_a_finished_jobs_payload_is_in_no_file_once_the_queue_is_pruned(store, tmp_path):
    queue, now = Queue(store), START
    queue.add([Task(kind="chat", key="one", payload="a private question")], now)
    queue.finish(queue.claim(["chat"], now), now)
    queue.prune(now)
    assert not any(b"private question" in path.read_bytes() for path in tmp_path.glob("home/*"))


def test_waiting_uses_up_no_tries(queue):
    queue.add([task("a", repository_id=1)], START)
    for days in range(2 * MAX_FAILURES):
        queue.postpone(queue.claim(KINDS, day(days)), day(days + 1), "rate limit")
    assert queue.claim(KINDS, START) is None
    assert queue.claim(KINDS, day(100)).failures == 0


def test_a_periodic_job_runs_once_a_period_however_many_schedule_it(queue):
    runs = 0
    for hours in range(72):
        now = START + timedelta(hours=hours)
        for _worker in range(2):
            queue.add([task("daily")], now, every=timedelta(days=1))
            if job := queue.claim(KINDS, now):
                queue.finish(job, now)
                runs += 1
    assert runs == 3
