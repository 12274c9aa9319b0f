import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any server.
  base: "./",
  build: { chunkSizeWarningLimit: 600 },
  preview: { host: "127.0.0.1" },
});
