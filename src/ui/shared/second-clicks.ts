const CONTROLS = "button, a, summary, label";
/** A checkbox and a button that steps through something are meant to be pressed in quick succession. */
const REPEATING = "label:not(.button), [data-repeats]";

/** Makes a double-click act once. Its second click would repeat or undo the first, or hit whatever has moved there. */
export function ignoreSecondClicks(): void {
  let first: Element | null = null;
  const filter = (event: MouseEvent): void => {
    const control = (event.target as Element).closest(CONTROLS);
    if (event.detail <= 1) first = control;
    else if (control && !(control === first && control.matches(REPEATING))) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", filter, { capture: true });
}
