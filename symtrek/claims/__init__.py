"""What a claim is, and the paper's statements as claims."""
