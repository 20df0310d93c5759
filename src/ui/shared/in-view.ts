import type { Attachment } from "svelte/attachments";

/** On a phone, what opens a scene or a job is more than a screen below it, and what is unseen does not play. */
export const inView: Attachment = (element) => {
  // Scrolling at once would lay the page out within the task that has just drawn a whole view.
  const request = requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
  return () => cancelAnimationFrame(request);
};
