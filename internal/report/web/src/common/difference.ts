/** Finds the start and the end, in own, of what lies between the parts that two lists of characters or words share at their ends. */
export function differingRange(own: string[], other: string[]): [number, number] {
  const shortest = Math.min(own.length, other.length);
  let start = 0;
  while (start < shortest && own[start] === other[start]) start++;
  let tail = 0;
  while (tail < shortest - start && own[own.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  return [start, own.length - tail];
}
