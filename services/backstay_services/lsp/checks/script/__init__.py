"""TypeScript and JavaScript: tsc, ESLint, Biome and Prettier."""
