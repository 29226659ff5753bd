import { createTheme } from "@mantine/core";

// Locking the page's scroll takes a style element, and the page itself never scrolls.
const overlay = { lockScroll: false, closeButtonProps: { "aria-label": "Close" } };

export const theme = createTheme({
  primaryColor: "indigo",
  components: {
    Modal: { defaultProps: overlay },
    Drawer: { defaultProps: overlay },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Tooltip: { defaultProps: { openDelay: 300, events: { hover: true, focus: true, touch: false } } },
  },
});
