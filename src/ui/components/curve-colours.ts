/** Told apart with any kind of colour vision (Okabe and Ito). */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#888888'];

export const curveColour = (index: number): string => COLOURS[index % COLOURS.length];
