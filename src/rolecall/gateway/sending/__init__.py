"""Who answers a call, and how the request reaches them."""
