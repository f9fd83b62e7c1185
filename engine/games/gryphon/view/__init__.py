"""Chess and Gryphon Chess as people see them: on our boards, in XBoard, and as a collection to win."""
