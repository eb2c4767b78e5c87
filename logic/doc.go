// Package logic holds terms and statements, and the one reader and printer for them.
//
// Three invariants let the rest of the system treat text as identity:
//
//   - What is printed reads back as the same thing: [ReadTerm] inverts Term.String, and
//     [ReadStatement] inverts [Statement.String]. Printed text has no control characters.
//   - The reader yields only canonical statements, so two statements are the same exactly when
//     their texts are. That text is what gets stored, and must not change between releases.
//   - Whatever can be judged from one statement is judged here. What depends on other statements
//     is left to the knowledge base.
//
// The limits in this package bound the time, memory and stack that any one statement can take.
package logic
