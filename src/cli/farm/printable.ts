/** For what another machine says, which must not steer a terminal or forge a line of a log. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
