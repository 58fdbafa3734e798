"""`/similar` in chat: each service queues questions, and sends the replies of `jobs.chat`."""
