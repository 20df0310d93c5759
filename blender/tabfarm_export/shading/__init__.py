"""Node trees, and the materials, lamps, worlds and images that they belong to."""
