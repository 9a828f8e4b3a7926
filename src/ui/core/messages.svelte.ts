const NOTE_MS = 3500;

/** The one message on screen. A note fades; a problem stays until it is dismissed or the next action works. */
class Messages {
  current = $state.raw<{ text: string; problem: boolean }>();

  note(text: string): void {
    const message = { text, problem: false };
    this.current = message;
    setTimeout(() => {
      if (this.current === message) this.clear();
    }, NOTE_MS);
  }

  readonly problem = (error: unknown): undefined => {
    this.current = { text: error instanceof Error ? error.message : String(error), problem: true };
  };

  clear(): void {
    this.current = undefined;
  }
}

export const messages = new Messages();
