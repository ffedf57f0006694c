// Package engine plans, applies, waits for and deletes resources through their drivers. The Go
// clients and every front end use it, and have no diff, retry or wait logic of their own.
//
// These terms recur:
//
//   - The owner is the caller's key for one logical resource. The engine stores it in a tag.
//   - A namesake is another resource with the same name, such as one that was deleted and made again.
//   - A stale read shows the resource as it was before a recent write, or does not find a new one.
//   - An answer is a value that the cloud spells differently from the spec: "8.0.35" for "8.0".
//   - To retire a resource is to delete it once the one that replaces it is steady.
//   - A rival is a resource that another run of the same owner has created at the same time.
//   - A client token identifies a creation, so that a cloud can recognise a repeated request.
//
// The engine is one state machine. [Engine.Step] advances it without sleeping, and [Engine.Run] loops
// over the steps. What must outlive an operation is in the [record.Record].
//
//	              ┌────────────── it changed meanwhile, or another run made it ──────────────┐
//	              ▼                                                                          │
//	start ──▶ Planning ── nothing to change ────────────────────────────┐                    │
//	              │ │ │                                                 ▼                    │
//	              │ │ └── changes ──────────────────▶ Updating ───▶ Waiting ─────────────────┤
//	              │ └──── no resource, or a new name ─▶ Creating ───▶ │ │ steady, and a read  │
//	              │                                        ▲          │ │ shows the spec      │
//	              └────── the successor needs the name     │          │ ▼                     │
//	                      ▼                                │          │ Deleting (the others) ┘
//	                   Deleting (that one resource) ───────┘          ▼ ▼
//	                                                                  Done
//
// A deletion goes from Planning to Deleting to Done. Any phase may end in Failed. The record is
// stored between two steps, and a step that writes the spec follows one that noted the intent.
//
// The machine keeps eight invariants. Each has its guard in one file:
//
//  1. A name is no identity: a resource is its place, its id and its time of creation (identity.go).
//  2. Nothing healthy is deleted before its successor is steady, unless the successor needs its
//     name, and then only once all that can refuse the creation is checked (successor.go, retire.go).
//  3. Only the user causes a replacement, never the cloud's spelling of a value (package plan).
//  4. A replacement keeps what the spec leaves to the cloud (successor.go).
//  5. Success means that a fresh read shows the spec; what could not be checked is said (verify.go).
//  6. Runs that overlap leave exactly one resource (rivals.go).
//  7. Each call has a deadline, and a creation that may have landed is looked for (calls.go, create.go).
//  8. A release that failed is not tried again until the spec changes or the user asks (release.go).
package engine
