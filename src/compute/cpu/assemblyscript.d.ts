declare module '*?assemblyscript' {
  export const plain: Uint8Array<ArrayBuffer>;
  export const relaxed: Uint8Array<ArrayBuffer>;
}
