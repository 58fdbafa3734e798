"""Receive events and run their jobs. May import `bot`, `index` and `corpus`.

The web process (`server`, `app`, `github`, `chat`) checks a delivery, queues a task and answers.
A worker process (`queue.worker`, `jobs`) does the rest. Only workers hold the model and call
GitHub, so routes should import nothing heavy. `github_action` does the same work without a server.
"""
