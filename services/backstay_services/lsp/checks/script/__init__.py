"""TypeScript and JavaScript: tsc, ESLint and Biome."""
