"""The SQL of debates, people, graphs and scenarios."""
