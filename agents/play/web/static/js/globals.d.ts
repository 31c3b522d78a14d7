// What support.js defines for the modules.

declare function cannotStart(sentence: string): void;
declare function cannotLoad(): void;
