"""Meshes, hair and volumes, and the attributes that shaders read of them."""
