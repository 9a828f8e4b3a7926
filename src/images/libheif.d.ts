declare module 'libheif-js/libheif-wasm/libheif-bundle.mjs' {
  interface HeifImage {
    is_primary(): boolean;
    get_width(): number;
    get_height(): number;
    display(target: ImageData, done: (filled: ImageData | null) => void): void;
  }
  export default function load(): { HeifDecoder: new () => { decode(bytes: Uint8Array): HeifImage[] } };
}
