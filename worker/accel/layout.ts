// A node is 28 words (112 bytes), each group of four holding one number for each child:
//
//   low x, high x, low y, high y, low z, high z, link
//
// A link is the child's place in units of four words, then four bits: 0 for a node, or 1 + the kind of a leaf.
// An unused child has an inside-out box, which no sound ray enters, and links to some leaf, which harms none.

export const WIDTH = 4;
/** The low and high sides along one axis. */
export const BOX_WORDS = 2 * WIDTH;
export const CHILDREN_AT = 3 * BOX_WORDS;
export const NODE_WORDS = CHILDREN_AT + WIDTH;
export const KIND_BITS = 4;
