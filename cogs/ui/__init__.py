"""What every cog shares: who is acting, the control router, rendering and error reports."""
