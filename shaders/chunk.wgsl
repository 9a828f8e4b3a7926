// A run of a matrix's rows, starting at its row `first`. Every kernel on floats is compiled with this file.
struct Chunk {
  rows: u32,
  columns: u32,
  first: u32,
  values: array<f32>,
}
