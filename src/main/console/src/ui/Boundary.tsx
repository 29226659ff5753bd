import { Alert } from "@mantine/core";
import { Component, type ReactNode } from "react";

/** Keeps the rest of the console usable when one page cannot be drawn. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Alert color="red" title="This page could not be shown">
        {String(this.state.error)}
      </Alert>
    );
  }
}
