import { defineConfig } from "vite";

const server = "http://127.0.0.1:8181";

export default defineConfig({
  build: {
    outDir: "../../../target/console",
    emptyOutDir: true,
    assetsDir: "console",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "console/licenses.txt" },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { "/api": server, "/v1": server, "/iceberg": server } },
});
