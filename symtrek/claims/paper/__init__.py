"""The statements of arXiv:2001.10426v2, as printed and corrected. None knows whether it is true."""
