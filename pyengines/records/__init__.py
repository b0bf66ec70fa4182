"""Games in people's terms: boards, records, and the files that hold them."""
