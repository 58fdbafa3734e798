"""Five made-up reports of a C++ trainer, with the damage that pasted logs really have."""

from tests.threads import day, issue, reply


def stack(*functions):
    return "".join(f"    @     0x7f3a0c{at:06x}  {name}\n" for at, name in enumerate(functions))


def failed_check(check, *functions):
    logging = ("google::LogMessage::Fail()", "google::LogMessageFatal::~LogMessageFatal()")
    outer = ("kiln::Network::forward()", "kiln::Trainer::train()", "main")
    head = f"F0312 09:14:02.118 4410 Core.cpp:88] Check failed: {check}\n"
    return f"{head}*** Check failure stack trace: ***\n{stack(*logging, *functions, *outer)}"


def signal(*functions):
    head = "*** SIGFPE (@0x6b21c4) received by PID 918 (TID 0x7f3a11) from PID 7020996; stack trace: ***\n"
    return head + stack("(unknown)", *functions)


def flattened(text):
    return " ".join(text.split())


def prefixed(text):
    return "".join(f"[1,3]<stderr>:{line}\n" for line in text.splitlines())


NOISE = "".join(
    f"I0312 09:13:{n:02}.000 4410 Loader.cpp:40] loading shard {n}\n" for n in range(25)
)
CLOSED = {"state": "closed", "state_reason": "completed"}

DISPUTED = issue(
    1,
    "Cluster job stops with a failed check in slice",
    "My job runs on one machine, but on the cluster the fourth node dies after a few batches.\n```\n"
    + prefixed(
        failed_check("first + count <= rows()", "kiln::Grid::slice()", "kiln::Pooling::gather()")
    )
    + "```",
    comments=[
        reply("Maybe one of your shards is empty. Try removing the empty ones.", on=1.1),
        reply(
            "None of them is empty, and it still fails the same way.", on=1.2, author="reporter1"
        ),
        reply("Closing this issue due to inactivity, feel free to reopen it.", on=200),
    ],
    closed_at=day(200),
    **CLOSED,
)
SOLVED = issue(
    2,
    "训练到第二轮时程序崩溃",
    "单机跑分类模型，第一轮正常，第二轮就退出了：\n```\n"
    + signal("kiln::RecallMeter::update()", "kiln::Trainer::train()") * 2
    + "```",
    comments=[
        reply("这是浮点异常，原因是训练过程中梯度过大导致数值溢出。", on=2.1, id=201),
        reply(
            "已解决，把优化器换成 `SteadyOptimizer` 之后就不再报错了。",
            on=2.2,
            author="reporter2",
            id=202,
        ),
    ],
    closed_at=day(2.3),
    **CLOSED,
)
NO_MEMORY = issue(
    3,
    "启动训练时报错",
    NOISE
    + failed_check("posix_memalign(&block, 64ul, bytes) == 0 (12 vs. 0)", "kiln::HostPool::take()"),
)
SIZES = issue(
    4,
    "求助",
    flattened(
        failed_check(
            "targets.count() == batchRows (9 vs. 64)",
            "kiln::DenseTable::crossEntropy()",
            "kiln::SoftmaxLoss::evaluate()",
            "kiln::LossStage::run()",
        )
    ),
)
OTHER_PLACE = issue(
    5,
    "请看一下",
    flattened(
        signal(
            "gate_backward_step",
            "kiln::GateLayer::backward()",
            "kiln::Sequence::unroll()",
            "_wrap_Machine_step",
            *["PyEval_EvalFrameEx", "PyEval_EvalCodeEx"] * 4,
            "Py_Main",
        )
    ),
)
THREADS = [DISPUTED, SOLVED, NO_MEMORY, SIZES, OTHER_PLACE]
