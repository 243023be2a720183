"""OAuth clients, and what players have granted them."""
