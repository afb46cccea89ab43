"""The arcade as static web pages."""
