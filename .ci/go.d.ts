/** The runtime of a Go program, as the toolchain's wasm_exec.js defines it. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
