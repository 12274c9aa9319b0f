// Between colours and the text of a colour picker.

function hex(channels: number[]): string {
  const bytes = channels.map((channel) => Math.round(channel * 255));
  return "#" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function pickerValue(red: number, green: number, blue: number): string {
  return hex([red, green, blue]);
}

/** A picker has no alpha, so the colour keeps the one that it had. */
export function pickedRon(picked: string, alpha: number): string {
  return JSON.stringify(alpha < 1 ? picked + hex([alpha]).slice(1) : picked);
}
