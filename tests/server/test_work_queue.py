import asyncio

from thingraph.server.work_queue import WorkQueue


def submit_together(queue, work, requests):
    async def submit():
        return await asyncio.gather(*(queue.run(work, each, 1) for each in requests), return_exceptions=True)

    return asyncio.run(submit())


def test_waiting_requests_share_a_call_and_a_full_queue_refuses():
    calls = []

    def double(items):
        calls.append(list(items))
        return (2 * item for item in calls[-1])

    *answers, refusal = submit_together(WorkQueue(workers=1, limit=2), double, [[1], [2, 3], [4], [5]])
    assert answers == [[2], [4, 6], [8]]
    assert calls == [[1], [2, 3, 4]]
    assert (refusal.status_code, refusal.headers) == (503, {"Retry-After": "1"})


def test_a_failing_request_fails_alone():
    answers = submit_together(
        WorkQueue(1, 9), lambda items: (1 / item for item in items), [[1], [2], [0], [4]]
    )
    assert isinstance(answers.pop(2), ZeroDivisionError)
    assert answers == [[1], [0.5], [0.25]]
