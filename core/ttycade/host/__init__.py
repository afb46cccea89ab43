"""The arcade over SSH. The only user of asyncssh and asyncio."""
