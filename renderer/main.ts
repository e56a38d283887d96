import './styles/theme.css';
import './styles/base.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { HostError, keepToken } from './host/api.ts';
import { createAppRouter } from './router.ts';
import { useNotices } from './stores/notices.ts';

keepToken();
const app = createApp(App).use(createPinia()).use(createAppRouter());

/** For what has no place of its own on the screen, such as a menu command that the host refused. */
function report(error: unknown): void {
  if (!(error instanceof HostError)) console.error(error);
  useNotices().tell({ tone: 'bad', text: error instanceof Error ? error.message : String(error) });
}

app.config.errorHandler = report;
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  report(event.reason);
});
app.mount('#app');
