declare module 'jstat' {
  const jStat: { gamma: { inv(probability: number, shape: number, scale: number): number } };
  export default jStat;
}
