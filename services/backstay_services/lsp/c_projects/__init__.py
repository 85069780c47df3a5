"""What a mirror's C and C++ files include, and how each is compiled. The checks and clangd both go by it."""
