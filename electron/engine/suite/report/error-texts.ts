// What the text of a recorded error shows of its cause.

/** The host, and not the tool's own code, turned the call down. */
export const REFUSED_ARGUMENTS =
  /validation errors? for |unexpected keyword argument|missing \d+ required|positional arguments?\b|multiple values for argument/
