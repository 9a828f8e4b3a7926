/** The endings of the image files that Baleen reads. */
export const IMAGE = /\.(jpe?g|jfif|png|webp|gif|bmp|tiff?|hei[cf])$/i;
