"""The arcade over SSH. The only user of asyncssh and asyncio.

`server` starts it, and `sessions` runs what each client asks for.
"""
